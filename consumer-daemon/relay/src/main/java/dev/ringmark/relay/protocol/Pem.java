package dev.ringmark.relay.protocol;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads certificates and private keys in the forms that OpenSSL and certificate managers write. */
final class Pem {
    private static final Pattern BLOCK = Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----([^-]*+)-----END \\1-----");
    private static final String PKCS8 = "PRIVATE KEY";
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final int LONG_LENGTH = 0x80;

    private Pem() {}

    static List<Certificate> certificates(Path file) throws RefusedException {
        List<Certificate> certificates = new ArrayList<>();
        try {
            for (Matcher block = BLOCK.matcher(Credentials.read(file)); block.find(); ) {
                if (block.group(1).equals("CERTIFICATE")) {
                    certificates.add(CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(contentOf(block))));
                }
            }
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new RefusedException("a certificate in " + file + " is damaged: " + e.getMessage(), e);
        }
        if (certificates.isEmpty()) {
            throw new RefusedException(file + " holds no certificate in PEM form");
        }
        return certificates;
    }

    /** The key that goes with that certificate. */
    static PrivateKey privateKey(Path file, Certificate certificate) throws RefusedException {
        PublicKey publicKey = certificate.getPublicKey();
        for (Matcher block = BLOCK.matcher(Credentials.read(file)); block.find(); ) {
            if (block.group(1).endsWith(PKCS8) && !block.group(1).startsWith("ENCRYPTED")) {
                try {
                    byte[] encoded =
                            block.group(1).equals(PKCS8) ? contentOf(block) : asPkcs8(contentOf(block), publicKey);
                    PrivateKey key = KeyFactory.getInstance(publicKey.getAlgorithm())
                            .generatePrivate(new PKCS8EncodedKeySpec(encoded));
                    checkPair(key, publicKey);
                    return key;
                } catch (GeneralSecurityException | IllegalArgumentException e) {
                    throw new RefusedException("the key in " + file + " is not the certificate's", e);
                }
            }
        }
        throw new RefusedException(
                file + " holds no private key in PEM form without a passphrase; name one with tls-key");
    }

    private static byte[] contentOf(Matcher block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }

    private static void checkPair(PrivateKey key, PublicKey publicKey) throws GeneralSecurityException {
        String algorithm = publicKey.getAlgorithm();
        Signature signature = Signature.getInstance(
                switch (algorithm) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> algorithm;
                });
        signature.initSign(key);
        byte[] signed = signature.sign();
        signature.initVerify(publicKey);
        if (!signature.verify(signed)) {
            throw new GeneralSecurityException("the signature does not match");
        }
    }

    /** The older RSA and EC forms lack the wrapper that names the algorithm, which the public key starts with too. */
    private static byte[] asPkcs8(byte[] key, PublicKey publicKey) {
        byte[] info = publicKey.getEncoded();
        int start = 2 + ((info[1] & LONG_LENGTH) == 0 ? 0 : info[1] & 0x7F);
        byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
        byte[] versionZero = {2, 1, 0};
        return der(SEQUENCE, versionZero, algorithm, der(OCTET_STRING, key));
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xFF) {
            out.write(LONG_LENGTH | 2);
            out.write(length >> Byte.SIZE);
        } else if (length >= LONG_LENGTH) {
            out.write(LONG_LENGTH | 1);
        }
        out.write(length);
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
