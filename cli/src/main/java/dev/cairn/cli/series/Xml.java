package dev.cairn.cli.series;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;

/** Writes indented XML. Attributes come as names and values in turn; values and text are escaped. */
final class Xml {
    private final Writer out;
    private final Deque<String> open = new ArrayDeque<>();

    Xml(OutputStream stream) throws IOException {
        out = new BufferedWriter(new OutputStreamWriter(stream, StandardCharsets.UTF_8));
        out.write("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    }

    Xml open(String element, String... attributes) throws IOException {
        start(element, attributes).write(">\n");
        open.push(element);
        return this;
    }

    Xml close() throws IOException {
        String element = open.pop();
        out.write("  ".repeat(open.size()) + "</" + element + ">\n");
        return this;
    }

    void leaf(String element, String text, String... attributes) throws IOException {
        start(element, attributes).write(text.isEmpty() ? "/>\n" : ">" + escape(text) + "</" + element + ">\n");
    }

    void flush() throws IOException {
        out.flush();
    }

    private Writer start(String element, String[] attributes) throws IOException {
        out.write("  ".repeat(open.size()) + "<" + element);
        for (int i = 0; i < attributes.length; i += 2) {
            out.write(" " + attributes[i] + "=\"" + escape(attributes[i + 1]) + "\"");
        }
        return out;
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }
}
