package dev.cairn.spring.broken;

import dev.cairn.annotations.Checkpointed;
import dev.cairn.annotations.FieldArray;

/** Has a mapping mistake, for a scan to find. */
@Checkpointed("misdeclared")
public class Misdeclared {
    @FieldArray
    String notAnArray = "";
}
