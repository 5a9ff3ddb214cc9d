"""Loading dumps from the browser. An empty store opens here."""

import shlex
from collections.abc import Sequence
from contextlib import ExitStack
from urllib.parse import urlsplit

import streamlit as st
from markupsafe import Markup
from streamlit.runtime.uploaded_file_manager import UploadedFile

from tracemelon.dashboard.server.current import current_store
from tracemelon.dashboard.ui.address import go_to
from tracemelon.dashboard.ui.blocks import Tile, show_section, show_tiles
from tracemelon.dashboard.ui.colours import GREEN_SPAN, RED_SPAN, VERDICT_COLOURS
from tracemelon.dashboard.ui.data import ask
from tracemelon.dashboard.ui.formats import counted, number
from tracemelon.dashboard.ui.markup import badge, element, link, verdict_badge
from tracemelon.dashboard.ui.tables import Column, show_table
from tracemelon.ingest.loading import FileReport, LoadReport, Source, load, sources_in
from tracemelon.ingest.store.paths import scratch_folder
from tracemelon.queries.browse.extent import extent
from tracemelon.queries.verdicts import VERDICTS
from tracemelon.sample_traces import DUMPS, POLICY

_MOST_PROBLEMS_SHOWN = 10


def show() -> None:
    if not ask(extent).traces:
        _show_welcome()
    show_section(
        "Drop your traces here",
        "OTLP as JSON or protobuf, Parquet, console exporter output, or Jaeger and Tempo downloads; plain, or in gzip, "
        "zstd or zip. Loading the same spans twice changes nothing.",
    )
    # A new key empties the widget, and frees the files that it holds in memory.
    uploads = st.session_state.setdefault("uploads", 0)
    files = st.file_uploader("Dumps", accept_multiple_files=True, key=f"files_{uploads}", label_visibility="collapsed")
    if files:
        st.session_state.update(upload_report=_load_files(files), uploads=uploads + 1)
        go_to("upload")
    if report := st.session_state.get("upload_report"):
        _show_report(report)
    _show_other_ways()


def _show_welcome() -> None:
    with st.container(border=True):
        show_section(
            "Find the sessions that failed while every span stayed green",
            "There are no traces here yet. Drop your own below, or look around some weeks of made-up traffic first.",
        )
        if st.button("Load the samples", type="primary"):
            store = current_store()
            if not store.policy_source():
                store.apply_policy(POLICY.read_text(encoding="utf-8"))
            _load_with_progress(sources_in([DUMPS]))
            go_to("overview")
        st.caption(
            "They stay in this store, and bring their policy unless you have one. `tracemelon demo` keeps them apart."
        )


def _load_files(files: Sequence[UploadedFile]) -> LoadReport:
    with scratch_folder(current_store().path) as scratch:
        sources = [Source(scratch / str(place), file.name) for place, file in enumerate(files)]
        for source, file in zip(sources, files, strict=True):
            source.path.write_bytes(file.getbuffer())
        return _load_with_progress(sources)


def _load_with_progress(sources: Sequence[Source]) -> LoadReport:
    place = st.empty()
    with ExitStack() as waiting:

        def advance(step: str, share: float) -> None:
            if step == "Reading":
                place.progress(round(100 * share), f"Reading… {share:.0%}")
            else:  # it reports no progress, so a clock shows that it goes on
                place.empty()
                waiting.enter_context(st.spinner(f"{step} the sessions…", show_time=True))

        advance("Reading", 0)
        return load(current_store(), sources, advance)


def _show_report(report: LoadReport) -> None:
    merged = report.merged
    logs = f" and {counted(merged.new_logs, 'log record')}" if merged.new_logs else ""
    if merged.verdicts:
        outcome = f"Judged {counted(sum(merged.verdicts.values()), 'session')}. " + link("Open the overview", "./")
    elif merged.new_spans or merged.new_logs:
        outcome = "None is a model call, a tool call or part of a conversation. " + link("Browse them", "./traces")
    else:
        outcome = Markup("The store is unchanged.")
    repeated = f"{merged.repeated:,} were already stored. " if merged.repeated else ""
    show_section(f"Loaded {counted(merged.new_spans, 'new span')}{logs}", repeated + outcome)
    if judged := [verdict for verdict in VERDICTS if merged.verdicts.get(verdict)]:
        show_tiles(
            *(
                Tile(verdict_badge(verdict), number(merged.verdicts[verdict]), url=f"./sessions?verdict={verdict}")
                for verdict in judged
            )
        )
    columns: list[Column[FileReport]] = [
        Column("File", lambda file: file.name, "name"),
        Column("Result", _result, "nowrap"),
        Column("Records read", lambda file: number(file.records), "number"),
        Column("Left out" if report.problems else "", _problems, "wide"),
    ]
    show_table(report.files, columns)


def _result(file: FileReport) -> Markup:
    if file.was_loaded_before:
        return badge("Loaded before")
    if file.problems:
        return badge("Partly loaded", VERDICT_COLOURS["degraded"]) if file.records else badge("Refused", RED_SPAN)
    return badge("Loaded", GREEN_SPAN) if file.records else badge("Held no traces")


def _problems(file: FileReport) -> Markup:
    lines = [str(problem) for problem in file.problems[:_MOST_PROBLEMS_SHOWN]]
    if more := len(file.problems) - len(lines):
        lines.append(f"… and {counted(more, 'more problem')}")
    return element("div", *(element("div", line) for line in lines))


def _show_other_ways() -> None:
    show_section("Or from a terminal", "For large dumps and whole folders, also while this page is open:")
    st.code(f"tracemelon ingest path/to/dumps --db {shlex.quote(str(current_store().path))}", "sh", wrap_lines=True)
    show_section("Or live", "Point any OpenTelemetry exporter at this server. If it has a token, send that too.")
    address = urlsplit(st.context.url or "http://127.0.0.1:8501")
    st.code(
        f"export OTEL_EXPORTER_OTLP_ENDPOINT={address.scheme}://{address.netloc}\n"
        "export OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf",
        "sh",
    )
