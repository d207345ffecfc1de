package dev.cairn.mapper.internal;

import dev.cairn.annotations.Route;
import dev.cairn.api.Block;
import dev.cairn.api.MappingException;
import dev.cairn.api.Rows;
import dev.cairn.api.internal.Names;
import dev.cairn.mapper.internal.types.Handles;
import dev.cairn.mapper.internal.types.Mistakes;
import dev.cairn.mapper.internal.types.Reflection;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A {@code @Route}.
 *
 * @param rows the table that it routes, or the {@code Rows}
 * @param cells the block whose cells it returns; null if it returns ranks
 * @param handle takes the object and the row, as an {@code Object} or an {@code int}
 */
record RouteMethod(Method method, Member rows, @Nullable Member cells, MethodHandle handle) {
    /** Those of a class, each by the field that it routes. */
    static Map<Field, RouteMethod> find(
            Class<?> type, List<Member> regions, List<TableMember> tables, Mistakes mistakes) {
        Map<Field, RouteMethod> routes = new LinkedHashMap<>();
        for (Method method : Lifecycle.annotated(type, Route.class)) {
            mistakes.check(() -> {
                for (RouteMethod route : of(type, method, regions, tables)) {
                    RouteMethod other = routes.put(route.rows.field(), route);
                    if (other != null && !other.method.getName().equals(method.getName())) {
                        mistakes.add(
                                route.rows.label() + " has two routes, " + Reflection.nameOf(other.method) + " and "
                                        + Reflection.nameOf(method) + "; say with on = \"...\" which rows each is for");
                    }
                }
            });
        }
        return routes;
    }

    private static List<RouteMethod> of(Class<?> type, Method method, List<Member> regions, List<TableMember> tables) {
        String subject = "The @Route method " + Reflection.nameOf(method);
        Class<?> result = method.getReturnType();
        if (method.getParameterCount() != 1 || (result != int.class && result != long[].class)) {
            throw new MappingException(subject + " must take a row, and return a rank as an int or a cell as a long[]");
        }
        Member block = Reflection.fields(type)
                .flatMap(field ->
                        regions.stream().filter(region -> region.field().equals(field) && region.type() == Block.class))
                .findFirst()
                .orElse(null);
        if (result == long[].class && block == null) {
            throw new MappingException(
                    subject + " returns a cell, but its class has no Block; add one, or return a rank");
        }
        String on = method.getAnnotation(Route.class).on();
        Class<?> row = method.getParameterTypes()[0];
        List<Member> routed = (row == int.class
                        ? regions.stream().filter(region -> region.type() == Rows.class)
                        : tables.stream()
                                .filter(table -> table.hasOwnRows()
                                        && row.isAssignableFrom(
                                                table.spec().row().raw()))
                                .map(TableMember::member))
                .filter(member -> on.isEmpty()
                        || on.equals(member.name())
                        || on.equals(member.field().getName()))
                .toList();
        if (routed.isEmpty()) {
            throw new MappingException(subject + " takes a " + row.getSimpleName() + ", but its class has no "
                    + (row == int.class ? "Rows" : "@Table of those, without on,")
                    + (on.isEmpty() ? "" : " named " + Names.quote(on))
                    + " to route; take the element of a table, or the int row of a Rows");
        }
        if (row == int.class && (routed.size() > 1 || type.isRecord())) {
            throw new MappingException(subject
                    + (type.isRecord()
                            ? " would have to change the Rows of a record; make that a class"
                            : " could be for any of "
                                    + routed.stream().map(Member::name).toList() + "; choose one with on = \"...\""));
        }
        MethodHandle declared = Handles.method(method);
        MethodHandle handle = (Modifier.isStatic(method.getModifiers())
                        ? MethodHandles.dropArguments(declared, 0, Object.class)
                        : declared)
                .asType(MethodType.methodType(result, Object.class, row == int.class ? int.class : Object.class));
        return routed.stream()
                .map(rows -> new RouteMethod(method, rows, result == int.class ? null : block, handle))
                .toList();
    }
}
