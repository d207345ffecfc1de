package dev.cairn.mapper.internal;

import dev.cairn.api.internal.Names;
import dev.cairn.api.internal.Value;
import dev.cairn.mapper.internal.types.TextForm;

/** A small value that is stored as text. */
record TextType(TextForm form) implements ValueType {
    @Override
    public Value encode(Object value, ValueEncoder encoder) {
        return new Value.Text(encoder.text(TextForm.format(form.type().cast(value))));
    }

    @Override
    public Value adapt(Value stored, Adapter adapter) {
        Object parsed = stored instanceof Value.Text text ? form.parse(text.text()) : null;
        if (parsed != null) {
            return new Value.Text(TextForm.format(parsed));
        }
        throw form.type().isEnum() && stored instanceof Value.Text text
                ? adapter.refuse("is stored as " + Names.quote(text.text()) + ", which is no constant of " + this
                        + "; add it to the enum")
                : adapter.mismatch(stored, this);
    }

    @Override
    public Object decode(Value value) {
        return form.parser().apply(((Value.Text) value).text());
    }

    @Override
    public String toString() {
        return form.type().getSimpleName();
    }
}
