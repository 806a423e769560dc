"""The code in an audit's sheet that records how an account was drawn, without showing its side."""

import hashlib
import struct
from typing import NamedTuple

_LAYOUT = struct.Struct("<IHB3s")
_CHECK = bytes(3)  # these come back as zeros only under the right account's mask
_SILENT = 0x80  # a bit in the byte of the side
_PREFIX = "t"  # so that a spreadsheet never takes a ticket for a number


class Ticket(NamedTuple):
    """Records an account's stratum in a sample, in a code that keeps the labeller blind.

    The sample thus keeps its weights when the store changes, and the store need not list who was drawn.
    """

    accounts: int  # in its stratum; for a silent account, the interactions that were drawn for its side
    drawn: int  # from those; for a silent account, those of them that it received
    side: int
    is_silent: bool = False

    def written_for(self, account: str) -> str:
        packed = _LAYOUT.pack(self.accounts, self.drawn, self.side | _SILENT * self.is_silent, _CHECK)
        return _PREFIX + _masked(packed, account).hex()

    @staticmethod
    def read(text: str, account: str) -> "Ticket | None":
        """Decode a ticket, or return None if it belongs to another account.

        >>> text = Ticket(900, 50, 1).written_for("ann")
        >>> Ticket.read(text, "ann"), Ticket.read(text, "bob")
        (Ticket(accounts=900, drawn=50, side=1, is_silent=False), None)
        """
        try:
            accounts, drawn, side, check = _LAYOUT.unpack(
                _masked(bytes.fromhex(text[len(_PREFIX) :]), account)
            )
        except (ValueError, struct.error):
            return None
        return Ticket(accounts, drawn, side & ~_SILENT, side >= _SILENT) if check == _CHECK else None


def _masked(data: bytes, account: str) -> bytes:
    mask = hashlib.blake2b(account.encode(), digest_size=_LAYOUT.size).digest()
    return bytes(a ^ b for a, b in zip(data, mask, strict=True))
