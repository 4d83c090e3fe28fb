"""Records are msgspec's structs. Defining them as dataclasses would add a tenth of a second to every start.

A struct needs `dict=True` for a `cached_property`, and `weakref=True` to be a weak key.
"""

from typing import TYPE_CHECKING

__all__ = ["replace"]

if TYPE_CHECKING:
    # Under this name, mypy checks the fields of a struct too.
    from dataclasses import replace  # noqa: TID251
else:
    from msgspec.structs import replace
