package dev.cairn.annotations;

/** What a load does with an {@link Attribute}. */
public enum OnLoad {
    /** The member gets the stored value. */
    RESTORE,
    /** The member keeps the program's value, and the load notes a difference. */
    KEEP,
    /** The member keeps the program's value, and a difference fails the load before any array changes. */
    MUST_MATCH
}
