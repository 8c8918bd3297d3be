import java.util.List;

/** Takes the URL of an empty database. */
public final class JdbcService {
    public static void main(String[] args) throws Exception {
        JdbcStatements statements = new JdbcStatements(args[0]);
        JdbcPools pools = new JdbcPools(args[0]);
        Rounds.run(() -> List.of(statements.run(), pools.run()));
    }
}
