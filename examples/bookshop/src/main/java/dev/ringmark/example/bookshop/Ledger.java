package dev.ringmark.example.bookshop;

/** Counts the orders. */
final class Ledger {
    private static final long AUDIT_MS = 400;
    private static final long BETWEEN_AUDITS_MS = 2000;

    private long orders;

    synchronized String charge(String title) {
        return "order " + ++orders + ": " + title;
    }

    void startAuditor() {
        Thread auditor = new Thread(this::auditForever, "auditor");
        auditor.setDaemon(true);
        auditor.start();
    }

    private void auditForever() {
        try {
            while (true) {
                Thread.sleep(BETWEEN_AUDITS_MS);
                audit();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The second fault: it keeps the lock while it waits, as it might for another service. */
    private synchronized void audit() throws InterruptedException {
        Thread.sleep(AUDIT_MS);
    }
}
