from support.stores import opened

CACHED = "SELECT sum(memory_usage_bytes) FROM duckdb_memory()"
LARGE = "SELECT count(DISTINCT repeat(range::VARCHAR, 100)) AS kinds FROM range(300_000)"


def test_an_idle_store_keeps_little_in_memory_and_a_query_may_use_more(tmp_path):
    with opened(tmp_path / "store.duckdb") as store:
        with store.cursor() as cursor:
            cursor.execute("CREATE TABLE noise (digits BIGINT USING COMPRESSION uncompressed)")
            cursor.execute("INSERT INTO noise FROM range(15_000_000); CHECKPOINT; SELECT sum(digits) FROM noise")
            cursor.fetchall()
            assert cursor.execute(CACHED).fetchall() > [(100 * 2**20,)]
        with store.cursor() as cursor:
            assert cursor.execute(CACHED).fetchall() <= [(64 * 2**20,)]
        assert store.query(LARGE).to_pylist() == [{"kinds": 300_000}]
