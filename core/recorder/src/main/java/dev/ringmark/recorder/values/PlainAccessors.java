package dev.ringmark.recorder.values;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the accessors of a record that only return their field, by reading its class file. They are as safe to call as
 * the field is to read. On JDK 17 with G1, escape analysis cannot remove a record whose reference field is read through
 * a getter handle, but can if it is read through a method.
 */
final class PlainAccessors {
    /** The first JDK that was seen not to need this. */
    private static final int FIXED_IN_JDK = 25;

    private static final int ALOAD_0 = 0x2A;
    private static final int GETFIELD = 0xB4;
    private static final int ARETURN = 0xB0;
    private static final int PLAIN_CODE_BYTES = 5;
    private static final int ACC_SYNCHRONIZED = 0x20;

    private final DataInputStream in;
    private final @Nullable String[] texts;

    /** Constant pool links: from a Fieldref to its NameAndType, and from a NameAndType to its name. */
    private final int[] links;

    private PlainAccessors(byte[] classFile) throws IOException {
        in = new DataInputStream(new ByteArrayInputStream(classFile));
        in.skipNBytes(8);
        texts = new String[in.readUnsignedShort()];
        links = new int[texts.length];
    }

    /** The plain accessors that return a reference. Empty if this JDK needs none, or the class file is unreadable. */
    static Set<String> of(Class<?> record) {
        if (Runtime.version().feature() >= FIXED_IN_JDK) {
            return Set.of();
        }
        try (InputStream file =
                record.getResourceAsStream("/" + record.getName().replace('.', '/') + ".class")) {
            return file == null ? Set.of() : new PlainAccessors(file.readAllBytes()).read();
        } catch (IOException | RuntimeException unreadable) {
            return Set.of();
        }
    }

    /** Follows chapter 4 of the JVM specification. */
    private Set<String> read() throws IOException {
        for (int index = 1; index < texts.length; ) {
            index += readConstant(index);
        }
        in.skipNBytes(6);
        in.skipNBytes(2L * in.readUnsignedShort());
        Set<String> plain = new HashSet<>();
        // Fields are laid out as methods are, and have no code.
        for (int table = 0; table < 2; table++) {
            for (int members = in.readUnsignedShort(); members > 0; members--) {
                readMember(plain);
            }
        }
        return plain;
    }

    /** Returns how many constant pool indexes the entry takes. */
    private int readConstant(int index) throws IOException {
        int tag = in.readUnsignedByte();
        switch (tag) {
            case 1 -> texts[index] = in.readUTF();
            case 9 -> links[index] = in.readInt() & 0xFFFF;
            case 12 -> links[index] = in.readInt() >>> 16;
            case 7, 8, 16, 19, 20 -> in.skipNBytes(2);
            case 15 -> in.skipNBytes(3);
            case 3, 4, 10, 11, 17, 18 -> in.skipNBytes(4);
            case 5, 6 -> in.skipNBytes(8);
            default -> throw new IOException("a constant has the tag " + tag);
        }
        return tag == 5 || tag == 6 ? 2 : 1;
    }

    private void readMember(Set<String> plain) throws IOException {
        boolean locks = (in.readUnsignedShort() & ACC_SYNCHRONIZED) != 0;
        String name = String.valueOf(texts[in.readUnsignedShort()]);
        boolean noParameters = String.valueOf(texts[in.readUnsignedShort()]).startsWith("()");
        for (int attributes = in.readUnsignedShort(); attributes > 0; attributes--) {
            boolean isCode = "Code".equals(texts[in.readUnsignedShort()]);
            ByteBuffer attribute = ByteBuffer.wrap(in.readNBytes(in.readInt()));
            if (isCode && noParameters && !locks && returnsField(attribute.position(Integer.BYTES), name)) {
                plain.add(name);
            }
        }
    }

    private boolean returnsField(ByteBuffer code, String field) {
        return code.getInt() == PLAIN_CODE_BYTES
                && Byte.toUnsignedInt(code.get()) == ALOAD_0
                && Byte.toUnsignedInt(code.get()) == GETFIELD
                && field.equals(texts[links[links[code.getChar()]]])
                && Byte.toUnsignedInt(code.get()) == ARETURN;
    }
}
