package dev.ringmark.example.bookshop;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.h2.jdbcx.JdbcConnectionPool;

/** The books, in an H2 database in memory. */
final class Catalog {
    static final int BOOKS = 1500;

    private final JdbcConnectionPool pool = JdbcConnectionPool.create("jdbc:h2:mem:books;DB_CLOSE_DELAY=-1", "", "");

    Catalog() throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE book (id INT PRIMARY KEY, title VARCHAR, pages INT)"
                    + " AS SELECT x, 'Volume ' || x, 100 + MOD(x, 700) FROM SYSTEM_RANGE(1, " + BOOKS + ")");
        }
    }

    String titleOf(int book) throws SQLException {
        return ask("SELECT title FROM book WHERE id = ?", book);
    }

    /** The first fault: this joins every book with every other. */
    String titlesLike(int book) throws SQLException {
        return ask("SELECT COUNT(*) FROM book a, book b WHERE a.pages + b.pages = ?", book);
    }

    private String ask(String sql, int parameter) throws SQLException {
        try (Connection connection = pool.getConnection();
                PreparedStatement query = connection.prepareStatement(sql)) {
            query.setInt(1, parameter);
            try (ResultSet rows = query.executeQuery()) {
                return rows.next() ? rows.getString(1) : "unknown";
            }
        }
    }
}
