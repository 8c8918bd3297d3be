package dev.ringmark.cli.read;

import dev.ringmark.analysis.sql.Database;
import dev.ringmark.ring.ByteSizes;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** How much memory the database may take. */
final class MemoryOption {
    private static final long MIN_BYTES = 64 << 20;

    @Option(
            names = "--memory",
            paramLabel = "SIZE",
            converter = Converter.class,
            description = "Memory for DuckDB, outside Java's heap, before it spills to TMPDIR; 1G by default.")
    long bytes = Database.DEFAULT_MEMORY_BYTES;

    static final class Converter implements ITypeConverter<Long> {
        @Override
        public Long convert(String value) {
            try {
                long bytes = ByteSizes.parse(value);
                if (bytes < MIN_BYTES) {
                    throw new TypeConversionException("'" + value + "' is too little; give at least 64M");
                }
                return bytes;
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        }
    }
}
