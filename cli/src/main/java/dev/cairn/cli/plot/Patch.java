package dev.cairn.cli.plot;

/** A rectangle of a slice's cells, counted from its corner. The ends are excluded. */
record Patch(long left, long right, long bottom, long top) {
    long width() {
        return right - left;
    }

    long height() {
        return top - bottom;
    }

    long cells() {
        return width() * height();
    }

    Patch span(Patch other) {
        return new Patch(
                Math.min(left, other.left),
                Math.max(right, other.right),
                Math.min(bottom, other.bottom),
                Math.max(top, other.top));
    }
}
