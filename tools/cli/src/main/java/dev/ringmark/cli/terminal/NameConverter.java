package dev.ringmark.cli.terminal;

import java.util.List;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Takes the name of an enum's constant in any case, and lists them all in lower case for a wrong one. */
public abstract class NameConverter<E extends Enum<E>> implements ITypeConverter<E> {
    private final List<E> choices;

    public NameConverter(E[] choices) {
        this.choices = List.of(choices);
    }

    @Override
    public E convert(String value) {
        List<String> names = choices.stream()
                .map(choice -> choice.name().toLowerCase(Locale.ROOT))
                .toList();
        int index = names.indexOf(value.toLowerCase(Locale.ROOT));
        if (index < 0) {
            throw new TypeConversionException("'" + value + "' is not one of " + String.join(", ", names));
        }
        return choices.get(index);
    }
}
