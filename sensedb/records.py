"""`typing.NamedTuple` without `typing`, whose import takes as long as all of a first lookup."""

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import NamedTuple as NamedTuple
else:
    from collections import namedtuple

    class _Builder(type):
        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = body["__annotations__"]
            defaults = [body.pop(field) for field in fields if field in body]
            record = namedtuple(name, fields, defaults=defaults)
            for key, value in body.items():
                setattr(record, key, value)
            return record

    class NamedTuple(metaclass=_Builder):
        pass
