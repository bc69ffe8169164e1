"""The web server: the page's files, and a route for each action."""

import asyncio
import secrets
import socket
import traceback
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.resources import files

from aiohttp import web
from aiohttp.typedefs import Handler

from mazekit.errors import MazeError
from mazekit.playground import warming
from mazekit.playground.actions import ACTIONS, Playground
from mazekit.playground.fields import Fields
from mazekit.playground.guard import guard
from mazekit.playground.jobs import Stale
from mazekit.playground.making import MAX_FILE
from mazekit.render.page_files import embedded, filled

MAX_REQUEST = 1 << 16  #: bytes, but for a file

_TYPES = {"html": "text/html", "js": "text/javascript", "css": "text/css"}


def serve(playground: Playground, port: int, ready: Callable[[str], object]) -> None:
    """Serve until Ctrl-C. `ready` is given the address once the first edit can be followed."""

    async def run() -> None:
        async with listening(playground, listener) as address:
            ready(address)
            await asyncio.Event().wait()

    with loopback(port) as listener:
        warming.prepare_edits(playground.history.board.maze, "astar")
        with warming.in_the_background():
            asyncio.run(run())


def loopback(port: int) -> socket.socket:
    """A socket that only this machine can reach. Port 0 is any that is free."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise MazeError(f"cannot listen on port {port}: {cause}") from None


@asynccontextmanager
async def listening(playground: Playground, listener: socket.socket) -> AsyncIterator[str]:
    """Answer on a socket. It yields the page's address."""
    secret = secrets.token_urlsafe(12)
    runner = web.AppRunner(
        _application(playground, secret),
        handler_cancellation=True,  # A page hangs up on what it no longer wants.
        shutdown_timeout=0.2,
        auto_decompress=False,
        access_log=None,
    )
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/{secret}/"
    finally:
        await runner.cleanup()


def _application(playground: Playground, secret: str) -> web.Application:
    page = _page_files(playground)

    async def to_page(_: web.Request) -> web.Response:
        raise web.HTTPFound(f"/{secret}/")

    async def send(request: web.Request) -> web.Response:
        if (name := request.match_info["name"] or "index.html") not in page:
            raise web.HTTPNotFound
        return web.Response(text=page[name], content_type=_TYPES[name.rpartition(".")[2]])

    async def upload(request: web.Request) -> web.Response:
        fields = Fields(request.query.get("fields", "{}"))
        data = await request.clone(client_max_size=MAX_FILE).read()
        return web.json_response(await playground.open(fields, data))

    async def act(request: web.Request) -> web.Response:
        if (action := ACTIONS.get(request.match_info["name"])) is None:
            raise web.HTTPNotFound
        answer = await action(playground, Fields(await request.read()))
        if isinstance(answer, dict):
            return web.json_response(answer)
        name, content = answer
        disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
        return web.Response(body=content, headers=disposition)

    app = web.Application(middlewares=[guard(secret), _failures], client_max_size=MAX_REQUEST)
    app.router.add_get(f"/{secret}", to_page)
    app.router.add_get(f"/{secret}/{{name:[^/]*}}", send)
    app.router.add_post(f"/{secret}/open", upload)
    app.router.add_post(f"/{secret}/{{name}}", act)
    return app


def _page_files(playground: Playground) -> dict[str, str]:
    """Read now, so that no request leads to a file."""
    page = {
        file.name: file.read_text(encoding="utf-8")
        for package in ("mazekit.render", "mazekit.playground")
        for file in (files(package) / "page").iterdir()
        if file.name.rpartition(".")[2] in _TYPES
    }
    index = filled(page["index.html"], settings=embedded(playground.settings()))
    return {name: it for name, it in page.items() if not name.endswith(".html")} | {
        "index.html": index
    }


@web.middleware
async def _failures(request: web.Request, handler: Handler) -> web.StreamResponse:
    """Each failure as one line, for the page to show."""
    try:
        return await handler(request)
    except Stale:  # It is expected, and a browser would log any other status as an error.
        return web.json_response({"stale": True})
    except MazeError as error:
        return web.Response(status=400, text=str(error))
    except MemoryError:
        return web.Response(status=400, text="there is not enough memory for that")
    except (web.HTTPException, ConnectionError):
        raise
    except Exception as error:
        traceback.print_exception(error)
        return web.Response(status=500, text="this is a fault in mazekit: the terminal has more")
