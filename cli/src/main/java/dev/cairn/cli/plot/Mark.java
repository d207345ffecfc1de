package dev.cairn.cli.plot;

/** What has no place on a scale, and so a colour of its own. Of several in one pixel, the last is shown. */
enum Mark {
    UNWRITTEN("never written", 0xE3E4E6),
    NOT_POSITIVE("zero or less", 0x8E9196),
    MINUS_INFINITY("−infinity", 0xF7A8E0),
    PLUS_INFINITY("+infinity", 0xFF8C1A),
    NAN("NaN", 0xE0112B);

    final String label;
    final int colour;

    Mark(String label, int colour) {
        this.label = label;
        this.colour = colour;
    }
}
