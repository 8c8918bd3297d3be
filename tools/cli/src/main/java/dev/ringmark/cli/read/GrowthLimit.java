package dev.ringmark.cli.read;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** By how much a median may grow. */
record GrowthLimit(BigDecimal percent) {
    private static final Pattern PERCENT = Pattern.compile("\\+?(\\d{1,9}(?:\\.\\d{1,9})?|\\.\\d{1,9}) *(%?)");

    double share() {
        return percent.movePointLeft(2).doubleValue();
    }

    String text() {
        return percent.stripTrailingZeros().toPlainString() + "%";
    }

    static final class Converter implements ITypeConverter<GrowthLimit> {
        @Override
        public GrowthLimit convert(String value) {
            Matcher matcher = PERCENT.matcher(value.strip());
            if (!matcher.matches()) {
                throw new TypeConversionException("'" + value + "' is not a percentage such as 20%");
            }
            // 0.2 and 1.2 may each be meant as 20%.
            if (matcher.group(2).isEmpty() && matcher.group(1).contains(".")) {
                throw new TypeConversionException(
                        "'" + value + "' could be a share, a factor or a percentage; write one such as 20%");
            }
            return new GrowthLimit(new BigDecimal(matcher.group(1)));
        }
    }
}
