<script setup>
import { FRUITS, ORDERS, TREE } from '../../samples.js';
</script>

<template>
  <div class="row">
    <v-breadcrumbs :items="[{ title: 'Shop', href: '#shop' }, 'Orders']" />
    <v-chip closable>Open</v-chip>
    <v-chip-group filter>
      <v-chip v-for="fruit in FRUITS.slice(0, 2)" :key="fruit">{{ fruit }}</v-chip>
    </v-chip-group>
    <v-badge content="12"><v-avatar color="grey">O</v-avatar></v-badge>
    <v-progress-circular :model-value="40" />
    <v-treeview :items="TREE" item-value="id" width="200" />
  </div>
  <v-data-table :items="ORDERS" :items-per-page="4" density="compact" show-select />
</template>
