"""Draws benchmark times as grouped bars, one panel for commits and one for loads."""

SERIES = [("Cairn", "#1f6fb2"), ("parallel HDF5, fastest", "#d98e2b"), ("ADIOS2, fastest", "#8a8f98")]
LABELS, PANEL, BAR, GAP, TOP = 80, 360, 12, 12, 60
LONGEST_SECONDS = 1.0


def draw(bars):
    """Takes (commit or load, workload, seconds of each series or None). A bar that is too long is cut."""
    workloads = list(dict.fromkeys(workload for _, workload, _ in bars))
    group = len(SERIES) * BAR + GAP
    width, height = LABELS + 2 * PANEL, TOP + len(workloads) * group
    parts = [f'<rect width="{width}" height="{height}" fill="white"/>']
    for number, (name, colour) in enumerate(SERIES):
        x = LABELS + 170 * number
        parts.append(f'<rect x="{x}" y="8" width="12" height="12" fill="{colour}"/><text x="{x + 17}" y="18">{name}</text>')
    for panel, title in enumerate(["Commit", "Load"]):
        parts.append(f'<text x="{LABELS + panel * PANEL}" y="{TOP - 12}" font-weight="bold">{title}, in seconds (shorter is better)</text>')
    for row, workload in enumerate(workloads):
        parts.append(f'<text x="{LABELS - 8}" y="{TOP + row * group + 22}" text-anchor="end">{workload}</text>')
    for what, workload, times in bars:
        x = LABELS + (PANEL if what == "load" else 0)
        for number, seconds in enumerate(times):
            y = TOP + workloads.index(workload) * group + number * BAR
            length = min(seconds or 0, LONGEST_SECONDS) / LONGEST_SECONDS * (PANEL - 75)
            label = "no result" if seconds is None else f"{seconds:.2f}" + (" (cut)" if seconds > LONGEST_SECONDS else "")
            parts.append(f'<rect x="{x}" y="{y}" width="{length:.0f}" height="{BAR - 2}" fill="{SERIES[number][1]}"/>')
            parts.append(f'<text x="{x + length + 4:.0f}" y="{y + 9}" font-size="10">{label}</text>')
    start = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" font-family="sans-serif" font-size="12">'
    return "\n".join([start, *parts, "</svg>", ""])
