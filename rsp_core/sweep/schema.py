"""Holding a mapping from the config to its pydantic model, with messages for people."""

import difflib
from typing import Self

from pydantic import BaseModel, ConfigDict, ValidationError

from rsp_core.model.values import complaint


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @classmethod
    def read(cls, what: str, data: object) -> Self:
        keys = [field.alias or name for name, field in cls.model_fields.items()]
        if not isinstance(data, dict):
            raise TypeError(complaint(what, data, f"a mapping with the keys {', '.join(keys)}"))
        # Before missing keys are reported, since a misspelt key is also a missing one.
        for key in data:
            if key not in keys:
                near = difflib.get_close_matches(str(key).lower(), keys, n=1)
                hint = f" Did you mean {near[0]!r}?" if near else ""
                raise ValueError(
                    f"{what} has the unknown key {key!r}.{hint} Keys: {', '.join(keys)}"
                )
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            problem = error.errors()[0]
            key = str(problem["loc"][0])
            if problem["type"] == "missing":
                raise ValueError(f"{what} lacks the key {key!r}") from None
            allowed = cls.model_fields[key].description or problem["msg"]
            raise ValueError(complaint(key, data[key], allowed)) from None
