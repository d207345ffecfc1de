package dev.cairn.storage.internal.imports;

/** Why a dataset cannot give what is asked of it. The message has the cause and the remedy, and the catcher names the dataset. */
final class Unclear extends RuntimeException {
    private static final long serialVersionUID = 1;

    final String reason;

    Unclear(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }
}
