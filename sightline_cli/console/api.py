"""The HTTP API. Each route is one call to the desk."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Response

from sightline_cli.console import schema
from sightline_cli.console.desk import Desk

LONGEST_WAIT_S = 60.0
_JPEG: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"image/jpeg": {}}}},
}
_HTML: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"text/html": {}}}},
}


def robot_routes(desk: Desk) -> APIRouter:
    routes = APIRouter(tags=["robot"])

    @routes.post("/stop")
    async def stop() -> schema.Done:
        """Cancel the running errand, whoever sent it, and hold the queue. It has no limits."""
        return schema.Done(message=await desk.stop())

    @routes.get("/status", response_model=schema.Overview)
    async def status() -> Response:
        """Where the robot is, what it is doing, and the queue."""
        return _json(desk.overview().model_dump_json())

    @routes.post("/pause")
    async def pause() -> schema.Done:
        """Hold the robot still, and keep its errand."""
        return schema.Done(message=await desk.pause())

    @routes.post("/resume")
    async def resume() -> schema.Done:
        """Lift a pause; or else let the errands that are held go on."""
        return schema.Done(message=await desk.resume())

    @routes.get("/picture", **_JPEG)
    async def latest_picture() -> Response:
        """The last picture that a mission took."""
        return _jpeg(await desk.latest_picture())

    @routes.get("/sketch", response_model=schema.Sketched)
    async def sketch() -> Response:
        """The path of the latest mission, and what its scans have shown."""
        return _json(desk.sketch())

    return routes


def errand_routes(desk: Desk) -> APIRouter:
    routes = APIRouter(prefix="/errands", tags=["errands"])

    @routes.post("")
    async def start_errand(wanted: schema.NewErrand) -> schema.ErrandReport:
        """It waits its turn. A sentence that is not understood is refused, with the reason."""
        return await desk.start(wanted)

    @routes.get("/{id}")
    async def get_errand(
        id: str, wait_s: Annotated[float, Query(ge=0, le=LONGEST_WAIT_S)] = 0.0
    ) -> schema.ErrandReport:
        """With `wait_s`, the reply waits up to that long for it to end or to ask."""
        return await desk.follow(id, wait_s)

    @routes.delete("/{id}")
    async def withdraw_errand(id: str) -> schema.ErrandReport:
        """Take it out of the queue, or cancel it if it is running."""
        return await desk.withdraw(id)

    @routes.post("/{id}/answer")
    async def answer_question(id: str, given: schema.WhichOneAnswer) -> schema.ErrandReport:
        """Say which of the two is meant, while its state is `asking`."""
        return await desk.answer(id, given)

    @routes.get("/{id}/pictures/{key}", **_JPEG)
    async def errand_picture(id: str, key: str) -> Response:
        """One of its photos, or of its question's options."""
        return _jpeg(await desk.errand_picture(id, key))

    return routes


def place_routes(desk: Desk) -> APIRouter:
    routes, archive = APIRouter(tags=["place"]), desk.archive

    @routes.get("/place", response_model=schema.Site)
    async def get_place() -> Response:
        """The map, the rooms, the names, the no-go zones and the things."""
        return _json(archive.survey.json)

    @routes.get("/place/spot")
    async def robot_spot() -> schema.RobotSpot:
        """Where the robot stands, once its scan has been matched to the place's map."""
        return await desk.spot()

    @routes.post("/place/ask")
    async def ask_place(asked: schema.Utterance) -> schema.Recollection:
        """Answer from what the place holds, as `sightline ask` does. The robot does not move."""
        return await desk.ask(asked.text)

    @routes.post("/place/changes")
    async def change_place(wanted: Annotated[schema.Change, Body()]) -> schema.Done:
        """Name a spot or a room, bar some floor, or correct a thing."""
        return schema.Done(message=await archive.change(wanted))

    @routes.get("/things/{id}/picture", **_JPEG)
    async def thing_picture(id: str) -> Response:
        """The small picture that the place keeps of a thing."""
        return _jpeg(archive.picture(id))

    @routes.get("/runs")
    async def list_runs(start: Annotated[int, Query(ge=0)] = 0) -> schema.PastRuns:
        """Past runs, the newest first."""
        return await archive.runs(start)

    @routes.get("/runs/{name}/atlas", **_HTML)
    async def run_atlas(name: str) -> Response:
        """One run's atlas, as a page that needs no network."""
        return Response(await archive.atlas(name), media_type="text/html")

    return routes


def _json(body: str | bytes) -> Response:
    return Response(body, media_type="application/json")


def _jpeg(body: bytes) -> Response:
    return Response(body, media_type="image/jpeg")
