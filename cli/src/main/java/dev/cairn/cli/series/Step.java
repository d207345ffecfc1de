package dev.cairn.cli.series;

import java.util.List;

/** One checkpoint of an animation, with its path from the XDMF file. */
record Step(String file, long sequence, double time, List<Field> fields) {}
