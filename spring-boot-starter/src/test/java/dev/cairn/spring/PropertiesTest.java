package dev.cairn.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cairn.api.CommitListener;
import dev.cairn.api.ObjectStore;
import dev.cairn.api.ProgressListener;
import dev.cairn.api.RestartListener;
import dev.cairn.api.WarningListener;
import dev.cairn.api.io.StorageLayer;
import dev.cairn.session.Cairn;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.util.StringUtils;
import org.yaml.snakeyaml.Yaml;

class PropertiesTest {
    /** The builder's methods that beans stand for. */
    private static final Set<Class<?>> BEANS = Set.of(
            StorageLayer.class,
            ObjectStore.class,
            CommitListener.class,
            RestartListener.class,
            ProgressListener.class,
            WarningListener.class,
            // Converters and renamed classes are code, which a customizer gives.
            Class.class);

    @Test
    void everySettingOfTheBuilderHasAProperty() {
        List<String> settings = Stream.of(Cairn.Builder.class.getMethods())
                .filter(method -> method.getReturnType() == Cairn.Builder.class)
                .filter(method -> Stream.of(method.getParameterTypes()).noneMatch(BEANS::contains))
                .map(method -> method.getName()
                        + (method.getParameterCount() == 2
                                ? "By" + StringUtils.capitalize(method.getParameters()[0].getName())
                                : ""))
                .map(name ->
                        Map.of("checkpointWhen", "due", "allowBySlip", "allow").getOrDefault(name, name))
                .toList();
        assertThat(settings).contains("directory");
        assertThat(CairnProperties.class.getRecordComponents())
                .extracting(RecordComponent::getName)
                .containsAll(settings);
    }

    @Test
    @SuppressWarnings("unchecked")
    void theDocumentedTableIsTheMetadata() throws IOException {
        // JSON may escape a slash, which this parser of YAML does not know.
        Map<String, Object> metadata = new Yaml()
                .load(Files.readString(Path.of("target/classes/META-INF/spring-configuration-metadata.json"))
                        .replace("\\/", "/"));
        List<String> rows = ((List<Map<String, Object>>) metadata.get("properties"))
                .stream()
                        .filter(property -> property.get("name").toString().startsWith("cairn."))
                        .map(property -> "| `%s` | %s | %s |"
                                .formatted(
                                        property.get("name"),
                                        property.containsKey("defaultValue")
                                                ? "`" + property.get("defaultValue") + "`"
                                                : "",
                                        property.get("description")))
                        .toList();
        assertThat(rows).isNotEmpty().noneMatch(row -> row.endsWith("| null |"));
        assertThat(Files.readAllLines(Path.of("../docs/spring.md")).stream()
                        .filter(line -> line.startsWith("| `cairn.") && line.endsWith(". |")))
                .containsExactlyInAnyOrderElementsOf(rows);
    }
}
