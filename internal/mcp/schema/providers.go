package schema

import "maps"

// ForProviders returns an input schema without what providers answer 400 to: a root that is not a plain object,
// and arrays with no items. The properties of the root's alternatives become its own.
func ForProviders(declared any) map[string]any {
	root := asObject(declared)
	accepted, properties := object{}, object{}
	maps.Copy(accepted, root)
	for _, keyword := range []string{"oneOf", "anyOf", "allOf", "enum", "not"} {
		for _, branch := range asList(root[keyword]) {
			maps.Copy(properties, propertiesOf(asObject(branch)))
		}
		delete(accepted, keyword)
	}
	maps.Copy(properties, propertiesOf(root))
	accepted["type"], accepted["properties"] = "object", properties
	return asObject(withItems(accepted))
}

// withItems returns a copy in which every array has items.
func withItems(value any) any {
	switch value := value.(type) {
	case object:
		mended := make(object, len(value))
		for key, inner := range value {
			mended[key] = withItems(inner)
		}
		if value["type"] == "array" && value["items"] == nil {
			mended["items"] = object{}
		}
		return mended
	case []any:
		mended := make([]any, len(value))
		for i, inner := range value {
			mended[i] = withItems(inner)
		}
		return mended
	}
	return value
}
