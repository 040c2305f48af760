"""Reading a query string into its model directly.

FastAPI looks for each of the model's fields in turn, and for a search's forty that takes as long as
the database needs to find a rare word.
"""

from collections.abc import Callable, Coroutine
from typing import Any, get_origin, get_type_hints

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError


class QuickRoute(APIRoute):
    """For a GET whose endpoint takes the request and a model called `given`. Others are as ever."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        taken = get_type_hints(self.endpoint)
        if self.methods != {"GET"} or taken.keys() != {"request", "given", "return"}:
            return super().get_route_handler()
        model: type[BaseModel] = taken["given"]
        fields = model.model_fields
        lists = {name for name, field in fields.items() if get_origin(field.annotation) is list}

        async def handle(request: Request) -> Response:
            sent = request.query_params
            try:
                given = model.model_validate(
                    {name: sent.getlist(name) if name in lists else sent[name] for name in sent}
                )
            except ValidationError as error:
                problems = [each | {"loc": ("query", *each["loc"])} for each in error.errors()]
                raise RequestValidationError(problems) from None
            response: Response = await self.endpoint(request, given)
            return response

        return handle
