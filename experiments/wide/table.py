"""The recorded rows as the Markdown table of docs/benchmarks.md."""

import pandas as pd

HEADER = (
    "Case",
    "Input",
    "Small",
    "Large",
    "Peer",
    "Speed-up",
    "Quality (peer's)",
    "New process (peer's)",
    "Compiling",
)
OPTIONAL = "first", "peer_first", "compiling", "peer_seconds", "quality", "peer_quality"


def markdown(rows: pd.DataFrame, order: list[str]) -> str:
    rows = rows.assign(**{column: float("nan") for column in OPTIONAL if column not in rows})
    lines = [HEADER, ["---"] * len(HEADER)]
    for name in filter(set(rows.case).__contains__, order):
        sizes = rows[rows.case == name]
        seconds, first = dict(zip(sizes["size"], sizes.seconds, strict=True)), sizes.iloc[0]
        quality = "; ".join(_pair(row.quality, row.peer_quality, _number) for row in sizes.itertuples())
        lines.append([
            name,
            "; ".join(sizes["shape"].dropna()),
            *(_time(seconds[size]) if size in seconds else "" for size in ("small", "large")),
            "".join(sizes.peer.dropna()[:1]),
            "; ".join(map(_ratio, (sizes.peer_seconds / sizes.seconds).dropna())),
            f"{first.measure.replace('_', ' ')} {quality}" if pd.notna(first.measure) else "",
            _pair(first["first"], first.peer_first, _time),
            _pair(first.compiling, None, _time),
        ])  # fmt: skip
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _pair(ours: float, theirs: float, form) -> str:
    return "" if pd.isna(ours) else form(ours) if pd.isna(theirs) else f"{form(ours)} ({form(theirs)})"


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _time(seconds: float) -> str:
    return f"{float(f'{seconds:.2g}'):g} s" if seconds >= 0.1 else f"{float(f'{1000 * seconds:.2g}'):g} ms"


def _ratio(ratio: float) -> str:
    text = f"{float(f'{ratio:.2g}'):g}×"
    return f"**{text}**" if ratio < 1 else text
