"""The search page, served to this machine only."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import flask
import pyarrow as pa
import waitress

from kohinga.corpus import collocates, concordance, counting, results
from kohinga.corpus.corpus import Corpus
from kohinga.corpus.pages import render
from kohinga.corpus.parts import Scope
from kohinga.corpus.selection import Selection
from kohinga.corpus.side_by_side import side_by_side
from kohinga.corpus.timelines import timeline
from schemas.errors import KohingaError, UsageError, check_choice, check_range
from transforms.storage.snapshots import open_snapshot

HOST = "127.0.0.1"
VIEWS = ("concordance", "frequencies", "keywords", "collocates")
PAGE = 50
_DOWNLOADS = {"csv": (results.as_csv, "text/csv"), "json": (results.as_json, "application/json")}
_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",  # Each page carries the rest of its policy.
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_LEAST_DECADES = 3  # With fewer, the plot is by year.
Form = Mapping[str, str]


def serve(corpus: Corpus, port: int) -> None:
    try:
        server = waitress.create_server(make_app(corpus), host=HOST, port=port)
    except OSError as error:
        raise KohingaError(f"cannot listen on port {port} ({error.strerror}); choose another with --port") from None
    print(f"Exploring at http://{HOST}:{server.effective_port}/ (Ctrl-C stops it)", flush=True)
    server.run()


def make_app(corpus: Corpus) -> flask.Flask:
    app, name = flask.Flask(__name__, static_folder=None), Path(corpus.folder).name
    # A web page can point its own name at this machine, but cannot change the Host that the browser then sends.
    app.config["TRUSTED_HOSTS"] = [HOST, "localhost"]

    @app.before_request
    def refuse_other_sites() -> None:
        """Another site may link here, but not load a query unseen and time it."""
        headers = flask.request.headers
        if headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and headers.get("Sec-Fetch-Dest") != "document":
            flask.abort(403)

    @app.after_request
    def add_headers(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(KohingaError)
    def explain(error: KohingaError) -> flask.Response:
        return flask.Response(f"{error}\n", 400, mimetype="text/plain")

    @app.get("/")
    def search() -> tuple[str, int]:
        form = flask.request.args.to_dict()
        try:
            found = _results(corpus, form)
        except UsageError as error:
            found = {"error": str(error)}
        page = render(
            "explore.html",
            **{"error": None, **found},
            name=name,
            form=form,
            view=form.get("view") or VIEWS[0],
            views=VIEWS,
            sources=list(dict.fromkeys(source["source"] for source in corpus.manifest["sources"])),
            orders=concordance.ORDERS,
            units=counting.UNITS,
            groupings=counting.GROUPINGS,
            measures=collocates.MEASURES,
            link=lambda **changes: "?" + urlencode({key: value for key, value in (form | changes).items() if value}),
        )
        return page, 400 if "error" in found else 200

    @app.get("/download")
    def download() -> flask.Response:
        form = flask.request.args
        check_choice("a format", format := form.get("format", "csv"), list(_DOWNLOADS))
        if (table := _answer(corpus, form, None)) is None:
            raise UsageError("there is no query")
        write, kind = _DOWNLOADS[format]
        saved_as = f"attachment; filename={form.get('view') or VIEWS[0]}.{format}"
        return flask.Response(write(table), mimetype=kind, headers={"Content-Disposition": saved_as})

    @app.get("/document")
    def document() -> str:
        form, scope = flask.request.args, Scope(open_snapshot(corpus.folder), Selection())
        hit = range(_number(form, "start", 0), _number(form, "end", 0))
        facts, rows = side_by_side(scope, form.get("id", ""), hit, bool(form.get("original")))
        return render("document.html", name=name, document=facts, rows=rows)

    return app


def _number(form: Form, name: str, default: Any) -> Any:
    if not (text := form.get(name, "").strip()):
        return default
    try:
        number = int(text.replace(",", ""))
    except ValueError:
        raise UsageError(f"{name} must be a whole number, not {text!r}") from None
    check_range(name, number, 0)
    return number


def _filters(form: Form) -> dict[str, Any]:
    return {name: form.get(name) for name in ("source", "since", "until")} | {"boilerplate": "boilerplate" in form}


def _matching(form: Form) -> dict[str, Any]:
    if not form.get("q", "").strip():
        return {}
    return {"query": form["q"], "exact": "exact" in form, "attested": "attested" in form}


def _answer(corpus: Corpus, form: Form, limit: int | None, offset: int = 0) -> pa.Table | None:
    """None if the form asks nothing yet."""
    check_choice("a view", view := form.get("view") or VIEWS[0], VIEWS)
    filters, matching = _filters(form), _matching(form)
    listing = {"unit": form.get("unit") or "word", "min_count": _number(form, "min_count", 1), "limit": limit}
    if view == "frequencies":
        n = 1 if matching else _number(form, "n", 1)
        return corpus.frequencies(n=n, by=form.get("by") or None, **matching, **listing, **filters)
    if view == "keywords":
        is_part = any(filters[name] for name in ("source", "since", "until"))
        return corpus.keywords(n=_number(form, "n", 1), **listing, **filters) if is_part else None
    if not matching:
        return None
    if view == "collocates":
        window, sort = _number(form, "window", 5), form.get("sort") or collocates.MEASURES[0]
        return corpus.collocates(left=window, right=window, sort=sort, **matching, **listing, **filters)
    return corpus.search(
        sort=form.get("sort") or None,
        sample=_number(form, "sample", None),
        seed=_number(form, "seed", 0),
        original="original" in form,
        limit=limit,
        offset=offset,
        **matching,
        **filters,
    )


def _results(corpus: Corpus, form: Form) -> dict[str, Any]:
    check_range("page", page := _number(form, "page", 1), 1)
    if (table := _answer(corpus, form, PAGE, (page - 1) * PAGE)) is None:
        return {"table": None}
    found = {"table": table, "summary": results.summary(table), "page": page, "plot": None}
    if "hit" in table.column_names and len(table):
        hits = results.notes_of(table)["hits"]
        over_time = corpus.distribution(**_matching(form), **_filters(form))
        if len(set(over_time["decade"].to_pylist()) - {counting.UNDATED}) < _LEAST_DECADES:
            over_time = corpus.distribution(by="year", **_matching(form), **_filters(form))
        found |= {
            "has_more": page * PAGE < min(hits, _number(form, "sample", hits)),
            "over_time": over_time,
            "plot": timeline(over_time, ["per_million"], "hits per million words"),
        }
    return found
