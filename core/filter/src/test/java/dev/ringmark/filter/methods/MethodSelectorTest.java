package dev.ringmark.filter.methods;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MethodSelectorTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "com.shop.Cart::add",
                "com.shop.Cart#add",
                "com.shop.Cart.add",
                "com/shop/Cart:add",
                " Cart :: add ",
                "com.*::a*",
                "*Cart::add()"
            })
    void theUsualSpellingsMeanTheSame(String text) {
        MethodSelector selector = MethodSelector.parseAll(text).get(0);

        assertThat(selector.type().matchesType("com.shop.Cart")).isTrue();
        assertThat(selector.type().matchesType("org.shop.Carts")).isFalse();
        assertThat(selector.method().glob().matches("add")).isTrue();
        assertThat(selector.method().glob().matches("remove")).isFalse();
    }

    @Test
    void aDeclarationCanBePasted() {
        MethodSelector selector = MethodSelector.parseAll(
                        "Cart::add(final Map<String, Integer> items, int... counts){n = items.size}")
                .get(0);

        assertThat(selector.matchesParameters(List.of("java.util.Map", "int[]")))
                .isTrue();
        assertThat(selector.matchesParameters(List.of("java.util.Map", "int"))).isFalse();
        assertThat(selector.matchesParameters(List.of("java.util.Map"))).isFalse();
        assertThat(selector.values()).containsExactly(new ValuePath("n", "items", List.of("size"), false));
    }

    @ParameterizedTest
    @CsvSource({
        "by route=arg1.path, route, arg1.path, true",
        "by:route = arg1.path, route, arg1.path, true",
        "by : return, , return, true",
        "by args, , args, true",
        "by by, , by, true",
        "by, , by, false",
        "by.name, , by.name, false",
        "by .name, , by.name, false",
        "by = arg1, by, arg1, false",
        "bytes, , bytes, false"
    })
    void byMarksAValueOfTheOperationAndIsStillAName(String text, String label, String path, boolean inOperation) {
        List<ValuePath> values =
                MethodSelector.parseAll("Cart::add{" + text + ", this}").get(0).values();

        assertThat(values)
                .extracting(ValuePath::label, ValuePath::path, ValuePath::inOperation)
                .containsExactly(tuple(label, path, inOperation), tuple(null, "this", false));
    }

    @ParameterizedTest
    @CsvSource({
        "java.sql.PreparedStatement::execute*, true",
        "Store, true",
        "*Repository::find*, true",
        "Store::@Timed, true",
        "com.shop.*, false",
        "com.shop, false",
        "*::read, false",
        "@Service, false",
        "Store::new, false",
        "!Store, false"
    })
    void onlyASelectorThatNamesATypeMatchesImplementations(String text, boolean matches) {
        assertThat(MethodSelector.parseAll(text)).allMatch(selector -> selector.matchesImplementations() == matches);
    }

    @Test
    void aPackageStandsForItsClasses() {
        assertThat(MethodSelector.parseAll("com.shop"))
                .anyMatch(selector -> selector.type().matchesType("com.shop.db.Pool$Entry"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "Cart::add{this.total()} | calls a method",
                "Cart::add{arg0} | the first argument is arg1",
                "Cart::add{by:} | is not a value",
                "Cart::add(int | the brackets are wrong",
                "::add | the class is missing",
                "!Cart{args} | an exclusion cannot have values",
                "; | holds no selector"
            })
    void aMistakeIsNamed(String text, String cause) {
        assertThatThrownBy(() -> MethodSelector.parseAll(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause);
    }
}
