{# A short name for the major group of a Standard Industrial Classification code: its first two digits. #}
{% macro industry_name(sic) -%}
    {%- set names = {
        1: 'Crops', 2: 'Livestock', 7: 'Farm services', 8: 'Forestry', 9: 'Fishing', 10: 'Metal mining', 12: 'Coal',
        13: 'Oil and gas', 14: 'Quarrying', 15: 'Building contractors', 16: 'Heavy construction',
        17: 'Trade contractors', 20: 'Food and drink', 21: 'Tobacco', 22: 'Textiles', 23: 'Clothing',
        24: 'Wood products', 25: 'Furniture', 26: 'Paper', 27: 'Publishing', 28: 'Chemicals and drugs',
        29: 'Oil refining', 30: 'Rubber and plastics', 31: 'Leather', 32: 'Stone and glass', 33: 'Primary metals',
        34: 'Metal products', 35: 'Machinery and computers', 36: 'Electronics', 37: 'Vehicles and aircraft',
        38: 'Instruments', 39: 'Other manufacturing', 40: 'Railroads', 41: 'Transit', 42: 'Trucking',
        44: 'Shipping', 45: 'Airlines', 46: 'Pipelines', 47: 'Transport services', 48: 'Communications',
        49: 'Utilities', 50: 'Wholesale, durables', 51: 'Wholesale, nondurables', 52: 'Building supply stores',
        53: 'General stores', 54: 'Food stores', 55: 'Car dealers', 56: 'Clothing stores', 57: 'Home goods stores',
        58: 'Restaurants', 59: 'Other retail', 60: 'Banks', 61: 'Other lenders', 62: 'Brokers and exchanges',
        63: 'Insurers', 64: 'Insurance agents', 65: 'Real estate', 67: 'Holdings and REITs', 70: 'Hotels',
        72: 'Personal services', 73: 'Software and business services', 75: 'Car services', 76: 'Repairs',
        78: 'Film', 79: 'Recreation', 80: 'Health services', 81: 'Legal services', 82: 'Education',
        83: 'Social services', 87: 'Engineering and research'
    } -%}
    case {{ sic }} // 100
        {%- for group, name in names.items() %} when {{ group }} then '{{ name }}'{% endfor %}
        else 'SIC ' || {{ sic }}
    end
{%- endmacro %}
