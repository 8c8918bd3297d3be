package dev.ringmark.example.bookshop;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.SQLException;

/** Answers with a line of text about the book in the parameter {@code n}. */
final class Page extends HttpServlet {
    private static final long serialVersionUID = 1;

    interface Content {
        String about(int book) throws SQLException;
    }

    private final transient Content content;

    Page(Content content) {
        this.content = content;
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        try {
            response.setContentType("text/plain");
            response.getWriter().println(content.about(Integer.parseInt(request.getParameter("n"))));
        } catch (NumberFormatException e) {
            response.sendError(HttpServletResponse.SC_BAD_REQUEST, "n is no number");
        } catch (SQLException e) {
            throw new ServletException(e);
        }
    }
}
