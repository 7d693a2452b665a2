static const char *const ${it.names_name}[] = {${list(it.names)}};

// The compute capability (0 for any other), the size above which the rule holds, and the variant.
static const ww_variant_rule ${it.rules_name}[] = {
% for _, rule in ipairs(it.rules) do
    {${rule.fields}}, // ${rule.variant}
% end
};

static const ww_variant_set ${it.descriptor} = {${it.name}, ${it.names_name}, ${it.variant_count}, ${it.rules_name}, ${it.rule_count}};
% if it.select then

%   include("function.cu", it.select)
% end
