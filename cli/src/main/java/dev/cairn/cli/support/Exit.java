package dev.cairn.cli.support;

/** The exit codes. */
public final class Exit {
    /** All is well. */
    public static final int FINE = 0;

    /** Damage or a difference was found. */
    public static final int FOUND = 1;

    /** The command line is wrong. */
    public static final int USAGE = 2;

    /** The work could not be done. */
    public static final int FAILED = 3;

    private Exit() {}
}
