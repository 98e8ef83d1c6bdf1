{{- /* Refusals that need a remedy in words, which the schema cannot give. */}}
{{- if not .Values.image }}
{{- fail "image is empty: there is no public image, so push one with \"make image IMAGE=…\" and pass --set image=…" }}
{{- end }}
{{- if and .Values.backend.separate (eq .Values.provider "none") }}
{{- fail "backend.separate needs a provider to run: set provider to nodes, eks or capi" }}
{{- end }}
{{- if and (not .Values.backend.separate) (or .Values.backend.tls .Values.backend.flags) }}
{{- fail "backend.tls and backend.flags need backend.separate=true; without it, give the provider's flags in operator.flags" }}
{{- end }}
{{- if and .Values.capi.namespaces (ne .Values.provider "capi") }}
{{- fail "capi.namespaces needs provider=capi" }}
{{- end }}
{{- with .Values.eks }}
{{- if and (ne $.Values.provider "eks") (or .region .cluster .roleARN .group) }}
{{- fail "the values under eks need provider=eks" }}
{{- else if and (eq $.Values.provider "eks") (not .region) }}
{{- fail "provider=eks needs eks.region, such as eu-west-1" }}
{{- else if and .group (or .cluster $.Values.backend.separate) }}
{{- fail "eks.group is for a cluster that kuo reaches from outside: leave it out, or eks.cluster and backend.separate" }}
{{- end }}
{{- end }}
{{- if has .Release.Namespace .Values.hooks.namespaces }}
{{- fail "hooks.namespaces has kuo's own, where a Job could use kuo's account: keep operations with hooks in another" }}
{{- end }}
{{- if and (or (hasKey .Values.operator.flags "dpmgr-url") (hasKey .Values.operator.flags "backend-url")) (ne .Values.provider "none") }}
{{- fail "operator.flags names a backend of your own: set provider=none" }}
{{- end }}
{{- range $flag, $remedy := dict "provider" "set provider" "namespace" "set operationsNamespace" "kuo-namespace" "use helm's --namespace" "eks-cluster" "set eks.cluster" "guard-address" "set guard.enabled" "guard-url" "set guard.enabled" }}
{{- if or (hasKey $.Values.operator.flags $flag) (hasKey $.Values.backend.flags $flag) }}
{{- fail (printf "flags.%s would not get the permissions that it needs: %s instead" $flag $remedy) }}
{{- end }}
{{- end }}
