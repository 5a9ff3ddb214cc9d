"""Writes untrusted text as a TOML string that is also safe in a comment or on a terminal."""


def toml_string(text: str) -> str:
    return '"' + "".join(map(_escaped, text)) + '"'


def _escaped(char: str) -> str:
    if char in '"\\':
        return "\\" + char
    if "\ud800" <= char <= "\udfff":  # TOML cannot spell half a character
        return "\ufffd"
    return char if char.isprintable() else f"\\U{ord(char):08X}"
