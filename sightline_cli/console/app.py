"""The page, the API and the tools as one application, behind the guard."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from mcp.server.transport_security import TransportSecuritySettings
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

import scorer.atlas
from scorer.atlas import shapes
from scorer.atlas.shapes import Style
from sightline import __version__
from sightline.errors import InputError, SightlineError
from sightline.ros.commander import RefusedError
from sightline_cli.console import api
from sightline_cli.console.access import Access
from sightline_cli.console.desk import Desk
from sightline_cli.console.guard import MCP, AccessGuard, refusal
from sightline_cli.console.limits import ConflictError, NotFoundError, TooManyError
from sightline_cli.console.schema import Refusal
from sightline_cli.console.tools import tool_server

_WEB, _ATLAS_WEB = Path(__file__).with_name("web"), Path(scorer.atlas.__file__).with_name("web")
_TICK_S = 0.5
_REFUSALS = {  # the most particular first
    NotFoundError: (404, "not_found"),
    ConflictError: (409, "conflict"),
    RefusedError: (422, "not_understood"),
    InputError: (422, "bad_input"),
    TooManyError: (429, "too_many"),
    SightlineError: (503, "unavailable"),
}
_STYLES = shapes.STYLES | {
    "floor": Style(fill=shapes.PAPER),
    "solid": Style("#a9b1bb", 1.5, "#a9b1bb"),
    "known": Style(shapes.DEEP_BLUE, 5.0),
    "barred": Style(shapes.VERMILION, 1.5, shapes.VERMILION, 0.2, (7, 3)),
    "name_tag": Style(shapes.INK, 0.8, shapes.CREAM),
    "heading": Style(shapes.INK, 3.0),
    "robot": Style(shapes.INK, 2.0, shapes.ORANGE, radius=9),
    "chosen": Style(shapes.PURPLE, 3.0, radius=11),
    "option": Style(shapes.PAPER, 2.0, shapes.PURPLE, radius=11, ink=shapes.PAPER),
    "draft": Style(shapes.PURPLE, 2.0, shapes.PURPLE, 0.2),
    "corner": Style(shapes.PAPER, 1.5, shapes.PURPLE, radius=6),
}


def application(desk: Desk, access: Access) -> ASGIApp:
    tools = tool_server(desk)
    tool_routes = tools.streamable_http_app(
        streamable_http_path=MCP,
        json_response=True,
        stateless_http=True,
        # The guard checks the host and the origin, by one rule for every route.
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    ).routes

    @contextlib.asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        with contextlib.closing(desk.archive):
            await desk.archive.refresh()
            following = asyncio.create_task(_keep_up(desk))
            async with tools.session_manager.run():
                yield
            following.cancel()

    app = FastAPI(
        title="Sightline console",
        version=__version__,
        lifespan=lifespan,
        docs_url=None,  # those pages load their scripts from the internet
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
    )
    for routes in (api.robot_routes(desk), api.errand_routes(desk), api.place_routes(desk)):
        app.include_router(
            routes,
            prefix="/api",
            dependencies=[Depends(HTTPBearer())],  # for the description: the guard has checked it
            responses={"4XX": {"model": Refusal}, 503: {"model": Refusal}},
        )
    app.router.routes.extend(tool_routes)
    _add_page(app)
    for kind in (SightlineError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    return AccessGuard(app, access, desk.rates.requests)


async def _keep_up(desk: Desk) -> None:
    """So that the place is read before a page asks, and an errand is filed though none does."""
    while True:
        desk.file_errands()
        await desk.archive.refresh()
        await asyncio.sleep(_TICK_S)


def _add_page(app: FastAPI) -> None:
    styles = {name: style._asdict() for name, style in _STYLES.items()}
    look = {"styles": styles, "font_px": shapes.FONT_PX, "label_px": shapes.LABEL_HEIGHT_PX}
    script = f"export default {json.dumps(look)};\n"

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_WEB / "index.html")

    @app.get("/static/plan.js", include_in_schema=False)
    async def plan() -> Response:
        return FileResponse(_ATLAS_WEB / "plan.js")

    @app.get("/static/look.js", include_in_schema=False)
    async def plan_look() -> Response:
        return Response(script, media_type="text/javascript")

    app.mount("/static", StaticFiles(directory=_WEB))


async def _refuse(_request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:80]
        return refusal(422, "bad_input", f"{where}: {first['msg'][:300]}")
    if isinstance(error, HTTPException):
        code = {404: "not_found", 405: "method"}.get(error.status_code, "bad_input")
        return refusal(error.status_code, code, error.detail)
    status, code = next(told for kind, told in _REFUSALS.items() if isinstance(error, kind))
    return refusal(status, code, str(error))
