"""What the schemas of all resources are made of."""

import re
from collections.abc import Callable, Iterable, Mapping
from datetime import date
from typing import Annotated, Any, Generic, Self, TypeVar
from uuid import UUID, uuid4

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    Strict,
    create_model,
    field_validator,
    model_validator,
)
from pydantic_core import core_schema

from hlsite.api.gate import in_api
from library.shelf import names
from library.shelf.filters import VideoIds

Item = TypeVar("Item")

UNSET: Any = None
"""The default of a field that may be left out, and yet not be null."""

_LATEST_S = 10**6


def _written_out(value: Any) -> Any:
    """pydantic would also take a number of seconds for a day."""
    if not (isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value)):
        raise ValueError("write a day as 2026-07-31")
    return value


Id = Annotated[UUID, Strict(False)]
Number = Annotated[int, Field(ge=1, le=2**53)]
Day = Annotated[date, Strict(False), BeforeValidator(_written_out)]
Seconds = Annotated[float, Field(ge=0, le=_LATEST_S)]
Name = Annotated[str, Field(max_length=names.LONGEST)]
ListedName = Annotated[Name, Field(pattern=f"^[^{names.COMMAS}]*$")]
Address = Annotated[str, AfterValidator(in_api), Field(description="Fetch it with the same token.")]


def one_of(values: Iterable[Any]) -> GetPydanticSchema:
    """For `Annotated`, where the pages' own list says what is allowed."""
    allowed = core_schema.literal_schema(list(values))
    return GetPydanticSchema(lambda *_: core_schema.no_info_before_validator_function(_no_truth, allowed))


def _no_truth(value: Any) -> Any:
    """To Python, true is 1."""
    return str(value) if isinstance(value, bool) else value


def choices_of(field: Any) -> GetPydanticSchema:
    return one_of(value for value, _ in field.choices if value)


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _whole(cls, value: Any) -> Any:
        """To JSON Schema, 1.0 is an integer."""
        return int(value) if isinstance(value, float) and value.is_integer() else value

    def changes(self) -> dict[str, Any]:
        """The fields that were sent."""
        return self.model_dump(exclude_unset=True)


class Entered(Body):
    client_id: Id = Field(
        default_factory=uuid4, description="Any new UUID. With it, a request that is sent twice counts once."
    )


class Spanned(Entered):
    start_s: Seconds
    end_s: Seconds


class Undoing(Entered):
    undoes: Id = Field(description="The `client_id` of what is to be undone.")


class Answer(BaseModel):
    model_config = ConfigDict(from_attributes=True, json_schema_serialization_defaults_required=True)


class Receipt(Answer):
    client_id: UUID = Field(description="Give it as `undoes` to take this back.")


class RallyReceipt(Receipt):
    row: int | None = Field(description="Of the rally that it applies to. Null if the span fits none now.")


class Span(Answer):
    start_s: float
    end_s: float

    @model_validator(mode="before")
    @classmethod
    def _from_pair(cls, value: Any) -> Any:
        return ends_of(value) if isinstance(value, list) else value


def ends_of(span_s: list[float]) -> dict[str, float]:
    return {"start_s": span_s[0], "end_s": span_s[1]}


class Parameters(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Paging(Parameters):
    limit: int = Field(default=50, ge=1, le=200, description="How many items to give.")
    offset: int = Field(default=0, ge=0, le=10**9, description="How many to pass over first.")


class Page(Answer, Generic[Item]):
    count: int = Field(description="Of the items on all pages.")
    next: str | None = Field(description="The address of the next page. Null on the last.")
    items: list[Item]

    @classmethod
    def of(
        cls,
        request: HttpRequest,
        paging: Paging,
        rows: Any,
        described: Callable[[list[Any]], Iterable[Any]] = list,
        **more: Any,
    ) -> Self:
        """`rows` is a sequence or a query. Only this page's are `described`, all at once."""
        count, stop = rows.count() if isinstance(rows, QuerySet) else len(rows), paging.offset + paging.limit
        onward = request.GET.copy()
        onward["offset"] = str(stop)
        return cls(
            count=count,
            next=f"{request.path}?{onward.urlencode()}" if stop < count else None,
            items=list(described(list(rows[paging.offset : stop]))),
            **more,
        )


def parameters_of(name: str, fields: Mapping[str, forms.Field], meanings: Mapping[str, str]) -> Any:
    """A filter's form as a schema, so that the API takes just what the page does."""
    declared: dict[str, Any] = {
        key: (_kind_of(field), Field(default=UNSET, description=meanings.get(key) or f"{field.label}."))
        for key, field in fields.items()
    }
    return create_model(name, __base__=Parameters, **declared)


def _kind_of(field: forms.Field) -> Any:
    match field:
        case VideoIds():
            return list[UUID]
        case forms.ChoiceField():
            return Annotated[str, choices_of(field)]
        case forms.FloatField():
            return float
        case forms.IntegerField():
            return Number
        case forms.DateField():
            return Day
    return Annotated[str, Field(max_length=getattr(field, "max_length", None))]
