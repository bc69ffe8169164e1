"""What compiled code uses in place of the `@native` helpers."""

from numba import int64, uint32, uint64

__all__ = ["int64", "uint32", "uint64"]
