import dataclasses


class AclshmemError(Exception):
    """The library has failed."""


class AclshmemInvalid(Exception):
    """An argument is missing or wrong."""


@dataclasses.dataclass
class Buffer:
    addr: int
    length: int
