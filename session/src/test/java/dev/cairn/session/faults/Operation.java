package dev.cairn.session.faults;

import java.nio.file.Path;

/** One call on the storage of one rank. A link or a rename has the new name as its path. */
record Operation(int rank, Kind kind, Path path, long offset, int length) {
    enum Kind {
        CREATE,
        OPEN_TO_READ,
        OPEN_TO_WRITE,
        LIST,
        CREATE_DIRECTORY,
        LINK,
        RENAME,
        DELETE,
        SYNC_DIRECTORY,
        READ,
        WRITE,
        SIZE,
        SYNC,
        CLOSE
    }

    boolean is(int onRank, Kind ofKind) {
        return rank == onRank && kind == ofKind;
    }

    boolean isProbe() {
        return name().startsWith(".cairn-probe-");
    }

    boolean isSync() {
        return kind == Kind.SYNC || kind == Kind.SYNC_DIRECTORY;
    }

    String name() {
        return String.valueOf(path.getFileName());
    }
}
