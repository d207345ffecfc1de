package dev.cairn.session.cases.sound;

import dev.cairn.annotations.Attribute;
import dev.cairn.annotations.Checkpointed;

/** A class for a scan to accept. */
@Checkpointed("sound")
public record Sound(@Attribute int value) {}
