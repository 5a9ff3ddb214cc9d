"""How a paged table is sorted."""

import msgspec


class Order(msgspec.Struct, frozen=True):
    sort: str = "time"  # one of the table's SORTS
    descending: bool = True

    def parameters(self) -> dict[str, str | int]:
        return {"sort": self.sort, "direction": -1 if self.descending else 1}
