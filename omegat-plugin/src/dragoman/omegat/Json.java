package dragoman.omegat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * JSON as maps, lists, strings, booleans and doubles. Java has no parser, and the libraries that OmegaT
 * bundles differ by version. Malformed text is an IllegalArgumentException.
 */
final class Json {
    private final String text;
    private int at;

    private Json(String text) {
        this.text = text;
    }

    static Map<String, Object> object(Object... namesAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return object;
    }

    static Object field(Object object, String name) {
        if (!(object instanceof Map) || !((Map<?, ?>) object).containsKey(name)) {
            throw new IllegalArgumentException("No field " + name);
        }
        return ((Map<?, ?>) object).get(name);
    }

    static String write(Object value) {
        if (value instanceof Map) {
            return ((Map<?, ?>) value).entrySet().stream()
                    .map(field -> write(field.getKey()) + ":" + write(field.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (value instanceof List) {
            return ((List<?>) value).stream().map(Json::write).collect(Collectors.joining(",", "[", "]"));
        }
        if (!(value instanceof String)) {
            return String.valueOf(value);
        }
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : ((String) value).toCharArray()) {
            quoted.append(c < ' ' || c == '"' || c == '\\' ? String.format("\\u%04x", (int) c) : c);
        }
        return quoted.append('"').toString();
    }

    static Object read(String text) {
        try {
            return new Json(text).value();
        } catch (IndexOutOfBoundsException cut) {
            throw new IllegalArgumentException("Malformed JSON");
        }
    }

    private Object value() {
        if (take("{")) {
            Map<Object, Object> object = new LinkedHashMap<>();
            while (!take("}")) {
                Object name = value();
                take(":");
                object.put(name, value());
                take(",");
            }
            return object;
        }
        if (take("[")) {
            List<Object> list = new ArrayList<>();
            while (!take("]")) {
                list.add(value());
                take(",");
            }
            return list;
        }
        if (take("\"")) {
            return string();
        }
        if (take("null")) {
            return null;
        }
        if (take("true")) {
            return true;
        }
        if (take("false")) {
            return false;
        }
        int start = at;
        while ("+-.0123456789eE".indexOf(text.charAt(at)) >= 0) {
            at++;
        }
        return Double.valueOf(text.substring(start, at));
    }

    private String string() {
        StringBuilder string = new StringBuilder();
        for (char c; (c = text.charAt(at++)) != '"';) {
            if (c != '\\') {
                string.append(c);
            } else if ((c = text.charAt(at++)) == 'u') {
                string.append((char) Integer.parseInt(text.substring(at, at += 4), 16));
            } else {
                string.append("\"\\/\b\f\n\r\t".charAt("\"\\/bfnrt".indexOf(c)));
            }
        }
        return string.toString();
    }

    private boolean take(String token) {
        while (Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        boolean found = text.startsWith(token, at);
        at += found ? token.length() : 0;
        return found;
    }
}
