{# A Jinja template: one of our tables, drawn as styles.toml says. #}
{% macro part(kind) %}
<layer class="{{ kind }}" enabled="1" pass="0" locked="0"><Option type="Map">
{% for name, value in kwargs.items() %}<Option type="QString" name="{{ name }}" value="{{ value }}"/>{% endfor %}
</Option>{{ caller() if caller is defined else "" }}</layer>
{% endmacro %}
{% macro stroke(colour, width, dash="solid") %}
{{ part("SimpleLine", line_color=rgba(colour), line_width=width, line_width_unit="MM", line_style=dash, joinstyle="round", capstyle="flat") }}
{% endmacro %}
{% macro marker(entry) %}
{{ part("SimpleMarker", name=entry.marker, color=rgba(entry.fill[:7]), size=entry.size, size_unit="MM", outline_color="255,255,255,255", outline_width=0.35, outline_width_unit="MM") }}
{% endmacro %}
{# attribute() is NULL for a field that an older review file lacks, where a plain field name would be an error. #}
{% macro condition(entry) -%}
{% for name, values in entry.get("when", {}).items() %}attribute('{{ name }}') IN ({% for value in values %}'{{ value }}'{{ ", " if not loop.last }}{% endfor %}) AND {% endfor %}
{% if "widths" in entry %}"protect_ft" > {{ entry.widths[0] }} AND "protect_ft" <= {{ entry.widths[1] }} AND {% endif %}TRUE
{%- endmacro %}
{% macro text_style(expression, size, colour, bold, halo) %}
<text-style fieldName="{{ expression }}" isExpression="1" fontFamily="Arial" fontSize="{{ size }}" fontSizeUnit="Point" fontWeight="{{ 75 if bold else 50 }}" forcedBold="{{ bold | int }}" textColor="{{ rgba(colour) }}" textOpacity="1" allowHtml="0">
<families><family name="Liberation Sans"/><family name="DejaVu Sans"/></families>
<text-buffer bufferDraw="{{ halo | int }}" bufferSize="0.7" bufferSizeUnits="MM" bufferColor="255,255,255,255" bufferOpacity="1" bufferJoinStyle="128"/>
{{ caller() if caller is defined else "" }}
</text-style>
{% endmacro %}
<!DOCTYPE qgis PUBLIC 'http://mrcc.com/qgis.dtd' 'SYSTEM'>
<qgis version="3.38.0" styleCategories="Symbology|Labeling|Fields|Forms|MapTips|LayerConfiguration" labelsEnabled="{{ ('text' in look or 'badge' in look) | int }}">
{% if "classes" in look %}
<renderer-v2 type="categorizedSymbol" symbollevels="0" attr="CASE{% for entry in look.classes %} WHEN {{ condition(entry) | forceescape }} THEN '{{ entry.label }}'{% endfor %} END">
<categories>
{% for entry in look.classes %}
<category render="{{ entry.shown | lower }}" symbol="{{ loop.index0 }}" type="string" value="{{ entry.label }}" label="{{ entry.label }}"/>
{% endfor %}
</categories>
<symbols>
{% for entry in look.classes %}
{% set symbol = loop.index0 %}
<symbol name="{{ symbol }}" type="{{ {'MULTIPOLYGON': 'fill', 'MULTILINESTRING': 'line', 'MULTIPOINT': 'marker'}[table.geometry] }}" alpha="1" clip_to_extent="1">
{% if table.geometry == "MULTIPOINT" %}
{{ marker(entry) }}
{% else %}
{% if entry.casing %}{{ stroke(entry.casing, entry.width + casing_mm) }}{% endif %}
{% if entry.fill %}{{ part("SimpleFill", color=rgba(entry.fill), style="solid", outline_style="no") }}{% endif %}
{# The other clip mode, before_render, can crash QGIS 3.44 when the map is zoomed in on a hatched shape. #}
{% for angle in entry.hatch %}
{% call part("LinePatternFill", angle=angle, distance=entry.spacing, distance_unit="MM", clip_mode="during_render") %}
<symbol name="@{{ symbol }}@hatch" type="line" alpha="1">{{ stroke(entry.hatch_colour or entry.line, hatch_mm) }}</symbol>
{% endcall %}
{% endfor %}
{{ stroke(entry.line, entry.width, entry.dash) }}
{% if entry.ticks %}
{% call part("MarkerLine", placements="FirstVertex|LastVertex", rotate=1, place_on_every_part="true") %}
<symbol name="@{{ symbol }}@tick" type="marker" alpha="1">{{ part("SimpleMarker", name="line", size=2, size_unit="MM", outline_color=rgba(entry.line), outline_width=entry.width, outline_width_unit="MM") }}</symbol>
{% endcall %}
{% endif %}
{% if entry.marker %}
{% call part("CentroidFill", point_on_surface=1, point_on_all_parts=0) %}
<symbol name="@{{ symbol }}@centre" type="marker" alpha="1">{{ marker(entry) }}</symbol>
{% endcall %}
{% endif %}
{% endif %}
</symbol>
{% endfor %}
</symbols>
</renderer-v2>
{% endif %}
{% if "badge" in look %}
<labeling type="rule-based"><rules key="{00000000-0000-4000-8000-000000000000}">
{% for badge in look.badge %}
<rule key="{00000000-0000-4000-8000-00000000000{{ loop.index }}}" filter="{{ 'ELSE' if loop.last and not loop.first else condition(badge) | forceescape }}"><settings calloutType="simple">
{% call text_style("coalesce(attribute('marker'), \"comment\")", 8, badge.text, true, false) %}
<background shapeDraw="1" shapeType="0" shapeSizeType="0" shapeSizeX="0.9" shapeSizeY="0.2" shapeSizeUnit="MM" shapeRadiiX="1.6" shapeRadiiY="1.6" shapeRadiiUnit="MM" shapeOpacity="1">
<symbol name="fillSymbol" type="fill" alpha="1">{{ part("SimpleFill", color=rgba(badge.fill), style="solid", outline_color="0,0,0,255", outline_width=0.2, outline_width_unit="MM") }}</symbol>
</background>
{% endcall %}
<placement placement="8" dist="2.5" distUnits="MM" priority="10" overlapHandling="AllowOverlapIfRequired" allowDegraded="1" polygonPlacementFlags="1"/>
<rendering drawLabels="1" obstacle="0" zIndex="10" labelPerPart="0" limitNumLabels="1" maxNumLabels="400"/>
<callout type="simple"><Option type="Map"><Option type="QString" name="enabled" value="1"/><Option type="QString" name="anchorPoint" value="point_on_exterior"/></Option></callout>
</settings></rule>
{% endfor %}
</rules></labeling>
{% elif "text" in look %}
{% set text = look.text %}
<labeling type="simple"><settings calloutType="simple">
{{ text_style(text.expression, text.size, text.get("colour", "#000000"), text.get("bold", false), true) }}
{% if text.placement == "line" %}
{# Level and near the subject: a dimension is often shorter than its label, or runs off the map. #}
<placement placement="6" predefinedPositionOrder="TR,BR,TL,BL,T,B,R,L" geometryGeneratorEnabled="1" geometryGenerator="line_interpolate_point($geometry, length($geometry) * min(0.5, 40 / length_ft))" geometryGeneratorType="PointGeometry" dist="1.5" distUnits="MM" maximumDistance="10" maximumDistanceUnit="MM" priority="{{ text.priority }}"/>
<callout type="simple"><Option type="Map"><Option type="QString" name="enabled" value="1"/><Option type="double" name="minLength" value="2"/></Option></callout>
{% else %}
<placement placement="{{ {'around': 0, 'along': 2, 'edge': 2, 'inside': 4, 'outside': 8}[text.placement] }}" placementFlags="10" dist="{{ 1.8 if text.placement == 'around' else 0.5 }}" distUnits="MM" centroidInside="1" priority="{{ text.priority }}" polygonPlacementFlags="2"/>
{% endif %}
<rendering drawLabels="1" obstacle="0" scaleVisibility="{{ ('smallest' in text) | int }}" scaleMin="0" scaleMax="{{ text.get('smallest', 0) }}" labelPerPart="0" mergeLines="1" limitNumLabels="1" maxNumLabels="400"/>
</settings></labeling>
{% endif %}
{% if forms is defined %}
<fieldConfiguration>
{% for column in table.columns if forms[column.name] %}
<field name="{{ column.name }}"><editWidget type="ValueMap"><config><Option type="Map"><Option type="List" name="map">
<Option type="Map"><Option type="QString" name="(not known)" value="{2839923C-8B7D-419E-B84B-CA2FE9B80EC7}"/></Option>
{% for value in forms[column.name] %}<Option type="Map"><Option type="QString" name="{{ value | replace('_', ' ') }}" value="{{ value }}"/></Option>{% endfor %}
</Option></Option></config></editWidget></field>
{% endfor %}
<field name="fid"><editWidget type="Hidden"><config><Option/></config></editWidget></field>
</fieldConfiguration>
{% endif %}
<aliases>
{% for column in table.columns %}
<alias field="{{ column.name }}" name="{{ column.alias }}" index="{{ loop.index }}"/>
{% endfor %}
</aliases>
<previewExpression>"{{ look.get("display", table.columns[0].name) }}"</previewExpression>
<mapTip enabled="1">{{ tip }}</mapTip>
</qgis>
