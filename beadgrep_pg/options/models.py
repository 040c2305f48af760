"""Options as fields of pydantic models, for HTTP, MCP and campaign files."""

from collections.abc import Callable, Iterable
from dataclasses import MISSING
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationInfo, create_model

from beadgrep_pg.options.declare import Option, Words
from beadgrep_pg.options.json_lists import refuse_list_as_text

_Model = TypeVar("_Model", bound=BaseModel)


def _one_or_list(value: Any, info: ValidationInfo) -> Any:
    refuse_list_as_text(str(info.field_name), value)
    return [value] if isinstance(value, str) else value


def _comma_separated(value: Any, info: ValidationInfo) -> Any:
    value = _one_or_list(value, info)
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return [word.strip() for item in value for word in item.split(",") if word]
    return value


Texts = Annotated[list[str], BeforeValidator(_one_or_list, json_schema_input_type=str | list[str])]
Choices = Annotated[
    list[str], BeforeValidator(_comma_separated, json_schema_input_type=str | list[str])
]


def taking(options: Iterable[Option]) -> Callable[[type[_Model]], type[_Model]]:
    """A class decorator that adds a field for each option that the model lacks."""

    def add(model: type[_Model]) -> type[_Model]:
        fields: dict[str, Any] = {
            each.name: _field(each) for each in options if each.name not in model.model_fields
        }
        return create_model(model.__name__, __base__=model, __doc__=model.__doc__, **fields)

    return add


def _field(option: Option) -> tuple[Any, Any]:
    kind, default = option.kind, option.default
    if default is MISSING:
        kind, default = str, ...
    elif kind == Words | None:
        kind, default = Choices if option.choices else Texts, []
    elif kind == str | None:
        kind, default = str, ""
    if option.may_be_empty:
        default = None
    return kind, Field(default, description=option.description)
