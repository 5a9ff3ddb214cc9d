from tracemelon.cli.main import main

main()
