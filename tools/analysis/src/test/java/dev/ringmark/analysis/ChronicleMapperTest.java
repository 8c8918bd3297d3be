package dev.ringmark.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ringmark.decoder.FileMapper;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChronicleMapperTest {
    @TempDir
    Path root;

    @Test
    void copiesAcrossChunksPastTwoGibibytesAndNoticesAShorterFile() throws Exception {
        Path file = root.resolve("stream");
        long border = 3L << 30;
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.seek(border - 2);
            sparse.write(new byte[] {1, 2, 3, 4, 5});
            try (FileMapper.Mapping mapping = ChronicleMapper.open(file)) {
                byte[] copied = new byte[6];

                mapping.copy(border - 3, copied, 6);

                assertThat(copied).containsExactly(0, 1, 2, 3, 4, 5);
                assertThat(sparse.length()).isEqualTo(border + 3);
                sparse.setLength(border - 8192);
                assertThatThrownBy(() -> mapping.copy(border, copied, 1)).hasMessageContaining("became shorter");
            }
        }
    }
}
