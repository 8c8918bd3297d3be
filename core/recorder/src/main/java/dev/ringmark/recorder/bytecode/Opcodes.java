package dev.ringmark.recorder.bytecode;

/** From chapter 6 of the JVM specification. */
final class Opcodes {
    static final int NOP = 0;
    static final int ACONST_NULL = 1;
    static final int ICONST_0 = 3;
    static final int LCONST_0 = 9;
    static final int LDC_W = 19;
    static final int LDC2_W = 20;
    static final int ILOAD = 21;
    static final int ISTORE = 54;
    static final int DUP = 89;
    static final int I2L = 133;
    static final int IFEQ = 153;
    static final int IFNE = 154;
    static final int GOTO = 167;
    static final int IRETURN = 172;
    static final int RETURN = 177;
    static final int GETSTATIC = 178;
    static final int PUTSTATIC = 179;
    static final int GETFIELD = 180;
    static final int PUTFIELD = 181;
    static final int INVOKEVIRTUAL = 182;
    static final int INVOKESPECIAL = 183;
    static final int INVOKESTATIC = 184;
    static final int INVOKEINTERFACE = 185;
    static final int NEW = 187;
    static final int ATHROW = 191;
    static final int CHECKCAST = 192;
    static final int WIDE = 196;
    static final int IFNULL = 198;
    static final int IFNONNULL = 199;

    private Opcodes() {}
}
