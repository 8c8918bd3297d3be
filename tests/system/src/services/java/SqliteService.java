import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

public final class SqliteService {
    public static void main(String[] args) throws Exception {
        Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
        connection.createStatement().execute("create table item(name)");
        PreparedStatement early = connection.prepareStatement("select count(*) from item");
        Rounds.run(() -> {
            List<Object> answers = new ArrayList<>();
            try (Statement statement = connection.createStatement();
                    PreparedStatement delete =
                            connection.prepareStatement("delete from item where name = \"secret\"")) {
                answers.add(statement.executeUpdate("insert into item values ('secret'), ('secret')"));
                answers.add(early.executeQuery().getInt(1));
                answers.add(delete.executeUpdate());
                statement.addBatch("delete from item");
                answers.add(statement.executeBatch()[0]);
                statement.executeQuery("select missing from item");
            } catch (SQLException e) {
                answers.add(e.getErrorCode());
            }
            return answers;
        });
    }
}
