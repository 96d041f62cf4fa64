// The list of results. A line opens to its diagnosis, its picture and its repro.
function picture(map) {
    const rows = map.split("/");
    const width = Math.min(384 / rows[0].length, 24);
    const height = Math.min(width, 192 / rows.length);
    return make("figure", {},
        draw("svg", { width: rows[0].length * width, height: rows.length * height, role: "img", "aria-label": "Where the wrong elements lie" },
            rows.map((row, y) => [...row].map((share, x) => draw("rect", {
                x: x * width, y: y * height, width: width - 1, height: height - 1, rx: 1,
                fill: share > 0 ? "var(--failed)" : "var(--rule)", opacity: share > 0 ? 0.3 + share / 13 : 0.6,
            })))),
        make("figcaption", { class: "faint" }, "Wrong elements in red. Positions, taps or columns run across; the other axes run down."));
}

// Checks with one outcome and one cause or reason share a row.
function checkList(checks) {
    const standingOf = (status) => ({ pass: "passed", "": "unsupported" })[status] ?? "failed";
    return make("table", {}, [...groupBy(checks, ({ status, why }) => `${status}\n${why}`).values()].map((own) => {
        const { status, why } = own[0];
        return make("tr", {},
            make("td", {}, tag({ standing: standingOf(status), status: status || "not run" })),
            make("td", {}, own.map(({ name }) => name).join(", "), " ", faint(why)));
    }));
}

function explanation({ outcome: o, precision, repro }) {
    const facts = [
        o.origin, o.device, o.check && `failed in ${o.check}`, o.reason && `known: ${o.reason}`, o.declaration && `declared ${o.declaration}`,
        precision >= 0 && (precision === EXACT ? "exact on real data" : `${bitsText(precision)} correct bits on real data`),
        o.bits > 0 && `keeps ${counted(o.bits, "bit")} of its inputs`,
        o.accumulator > 0 && `accumulator shows ${counted(o.accumulator, "bit")}`, o.notes,
    ];
    return make("div", { class: "explanation" },
        make("div", {}, make("p", {}, o.detail), note(facts.filter(Boolean).join(" · ")),
            o.checks.length > 0 && checkList(o.checks), repro && make("pre", {}, repro)),
        o.map && picture(o.map));
}

function line(result) {
    const { of, variant, outcome } = result;
    const details = make("details", { class: "line" },
        make("summary", {}, tag(outcome), ` ${labelOf(of.target)}`, make("code", {}, of.id), " ", make("b", {}, variant), " ",
            faint(isWeaker(result) ? `as ${outcome.declaration}` : outcome.standing !== "passed" && outcome.kind)));
    details.ontoggle = () => details.children.length === 1 && details.append(explanation(result));
    return details;
}

// The worst come first, and the first is open.
function listing(list) {
    const byGrade = groupBy(list, (r) => r.outcome.grade);
    const sorted = [...byGrade.keys()].sort((a, b) => b - a).flatMap((grade) => byGrade.get(grade));
    const lines = make("div", {});
    const more = paged(lines, sorted, 15, line);
    if (lines.firstChild) lines.firstChild.open = true;
    return [lines, more];
}
